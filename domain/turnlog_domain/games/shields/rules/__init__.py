"""The rules of shields, a module to a subject; `flow` puts their steps in order."""

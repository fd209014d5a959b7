"""The rules of hexwar, a module to a subject; `flow` puts their steps in order."""

"""The rules of clans, a module to a subject; `flow` puts their steps in order."""

"""The rules of duel, a module to a subject; `flow` puts their steps in order."""

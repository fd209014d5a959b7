"""The rules of tiles, a module to a subject; `flow` puts their steps in order."""

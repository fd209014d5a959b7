"""Read models, as pure folds over what matches have recorded."""

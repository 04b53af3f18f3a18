"""From recorded examples to decisions. Trained with scikit-learn, evaluated in numpy."""

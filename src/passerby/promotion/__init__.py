"""What a trained model must show before it becomes a release, and the record of that."""

"""Reading predictions and notebooks, and writing files atomically."""

"""Answer sentence selection: word overlap, the cross-encoder, XNet, training and metrics."""

"""Pretrained encoders: a trainable form in torch, and a fast form for serving."""

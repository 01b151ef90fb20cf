"""XNet (Narayan et al., 2018), the document reader that summaries and answers share."""

"""Every way in: Gradio pages and widgets, HTTP routes, the command line."""

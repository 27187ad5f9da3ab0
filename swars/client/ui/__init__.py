"""What screens are made of, in terms that any front end can draw.

A front end gives input to a `stack.Stack`, and draws the `page.Page` that it gets back.
"""

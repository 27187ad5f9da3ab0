"""How a match looks and sounds, for the window and the browser alike.

A front end gives `scenery.Scenery` a `brush.Brush`, and puts the brush's quads on its screen.
"""

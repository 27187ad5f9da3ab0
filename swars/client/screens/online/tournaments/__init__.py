"""The screens of tournaments. `listing` is the first, and `standings` is one tournament's."""

"""What every front end shares. Nothing here imports one."""

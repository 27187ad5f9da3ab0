"""From signed commands to a result: intake, then ruling, then settlement."""

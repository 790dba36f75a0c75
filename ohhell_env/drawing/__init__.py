"""Cards, lettering and the felt, for the families to draw their tables with. Importing this package needs Pillow."""

from ohhell_env.plumbing.checks import import_extra

import_extra("PIL.Image", "render")

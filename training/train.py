"""The same as `ohhell train`. This is also the script to give to torchrun."""

import sys

from ohhell_cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))

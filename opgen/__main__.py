import os
import sys

if __name__ == "__main__":
    if sys.path[0] == os.getcwd():
        del sys.path[0]  # A project's own `tensorflow` folder must not pass for the installed one.
    from .cli import main

    main()

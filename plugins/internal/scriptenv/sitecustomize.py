# Given -c, -m or a program on its input, Python imports from the working directory first.
# This turns that off in a project's folders, and then loads the sitecustomize that it hides.
# It also returns a script that uv has started in the home folder to where uv was called.
import os
import sys


class EmptyFolder(object):
    def find_spec(self, name, target=None):
        return None

    find_module = find_spec  # for Python 2


def return_from_uv():
    started_in = os.environ.get("UV_WORKING_DIR")
    if "UV" in os.environ and started_in and os.path.realpath(started_in) == os.getcwd():
        os.chdir(os.environ.get("PWD", "."))


def guard():
    if getattr(sys, "argv", [""])[0] not in ("", "-", "-c", "-m"):
        return
    cwd = os.getcwd()
    untrusted = os.environ.get("BRAINSPIKE_UNTRUSTED", "").splitlines()

    def find_nothing(path):
        if os.path.abspath(path) == cwd:
            return EmptyFolder()
        raise ImportError(path)

    if any((cwd + "/").startswith(top + "/") for top in untrusted):
        sys.path_hooks.insert(0, find_nothing)


def load_hidden():
    here = os.path.dirname(__file__)
    sys.path[:] = [path for path in sys.path if path != here]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this


return_from_uv()
guard()
load_hidden()

"""Find the folders that ship with the package."""

from pathlib import Path


def bundled(folder: str) -> Path:
    """`data` or `notebooks`: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return (package / "bundled" if (package / "bundled").is_dir() else package.parent) / folder

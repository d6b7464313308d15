"""Finds a model's file, also in an archive, and puts it on disk for readers that need a path."""

import shutil
from pathlib import Path

from kotokura.etl.reading import archives, files

# gensim saves large matrices beside its pickle, and as .npz if it compresses the pickle.
_MATRICES = (".npy", ".npz")
_DESCRIPTIONS = (".json", ".md", ".pdf", ".html")


def model_file(path: Path) -> Path:
    """The path itself, or the one file in that archive which can hold vectors."""
    inside = [
        each
        for each in files.members_of(path)
        if not archives.is_about(each) and _suffix(each) not in _MATRICES + _DESCRIPTIONS
    ]
    if len(inside) > 1:
        raise files.several_files(path, inside)
    return inside[0] if inside else files.only_file(path)


def matrices_beside(pickle: Path) -> list[Path]:
    archive = files.archive_of(pickle)
    near = files.members_of(archive) if archive else sorted(pickle.parent.iterdir())
    start = f"{files.plain_name(pickle.name)}."
    return [
        each
        for each in near
        if each.parent == pickle.parent
        and each.name.startswith(start)
        and _suffix(each) in _MATRICES
    ]


def on_disk(model: Path, matrices: list[Path], folder: Path) -> Path:
    """The model itself if gensim can open it where it is, else a copy unpacked into `folder`."""
    if all(map(_is_plain, [model, *matrices])):
        return model
    # gensim looks for .npz files only if the pickle keeps its suffix, and so its compression.
    as_stored = any(_suffix(each) == ".npz" for each in matrices)
    read = files.stored if as_stored else files.opened
    copies = []
    for path in [model, *matrices]:
        copies.append(folder / (path.name if as_stored else files.plain_name(path.name)))
        with read(path) as stream, copies[-1].open("wb") as copy:
            shutil.copyfileobj(stream, copy)
    return copies[0]


def _is_plain(path: Path) -> bool:
    """An uncompressed file on disk. Its suffix must say so too, because gensim trusts that."""
    if not path.exists() or files.plain_name(path.name).name != path.name:
        return False
    with files.opened(path) as stream:
        return stream.seekable()


def _suffix(path: Path) -> str:
    return files.plain_name(path.name).suffix.lower()

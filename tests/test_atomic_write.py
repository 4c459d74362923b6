"""Output files are replaced atomically."""

import os
import stat
from pathlib import Path

import pytest

from mosaic import MosaicError
from mosaic.atomic_write import write_atomically
from mosaic.cli import main
from tests.samples import generate_utterances, make_chat

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and symbolic links")


def write_contents(path, build_contents=lambda: b"new"):
    write_atomically(path, build_contents, is_replaceable=lambda _: True)


def reject_work():
    pytest.fail("make was called for an unwritable path")


@pytest.mark.slow
def test_a_save_succeeds_when_another_runs_just_before_its_rename(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("zed.cha").write_bytes(make_chat(generate_utterances(0), ["he go"]))
    command = ["save", "zed.cha", "-o", "zed.mosaic", "--rules", "first-word", "--schemes", "paper"]
    rename = Path.replace
    exit_codes = []

    def rename_after_second_save(source, target):
        monkeypatch.setattr(Path, "replace", rename)
        exit_codes.append(main([*command, "--credit", "Second"]))
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", rename_after_second_save)
    exit_codes.append(main([*command, "--credit", "First"]))
    assert exit_codes == [0, 0]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["zed.cha", "zed.mosaic"]


@posix_only
@pytest.mark.parametrize("name", ["missing/output", "x" * 300, "."], ids=["parent", "long", "dir"])
def test_an_unwritable_path_fails_before_the_work(tmp_path, name):
    with pytest.raises(MosaicError):
        write_contents(tmp_path / name, reject_work)


def test_a_read_only_file_fails_before_the_work(tmp_path):
    path = tmp_path / "output"
    path.touch(0o444)
    if os.access(path, os.W_OK):
        return  # File modes do not restrict the superuser.
    with pytest.raises(MosaicError, match="Permission denied"):
        write_contents(path, reject_work)


@posix_only
def test_the_mode_of_a_new_file_follows_the_umask(tmp_path):
    previous_umask = os.umask(0o027)
    try:
        write_contents(tmp_path / "output")
    finally:
        os.umask(previous_umask)
    assert stat.S_IMODE((tmp_path / "output").stat().st_mode) == 0o640


@posix_only
def test_writing_through_a_symlink_preserves_the_link_and_the_mode(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    write_contents(link)
    assert link.is_symlink()
    assert target.read_bytes() == b"new"
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


def test_no_temporary_file_exists_during_the_work(tmp_path):
    write_contents(tmp_path / "output", lambda: repr(list(tmp_path.iterdir())).encode())
    assert (tmp_path / "output").read_text() == "[]"


def test_an_interrupt_leaves_only_the_old_file(tmp_path, monkeypatch):
    def raise_interrupt(*_):
        raise KeyboardInterrupt

    path = tmp_path / "output"
    path.write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", raise_interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_contents(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"old"

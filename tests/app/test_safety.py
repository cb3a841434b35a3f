import json
import os
import re
import signal
import subprocess
import sys
from pathlib import PurePosixPath
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evenhand
from evenhand.app.uploads import plan

DOCUMENT = {"Sec-Fetch-Dest": "document"}


def test_nothing_is_answered_without_the_key(ask, folder, server):
    paths = ["/", "/static/app.js", "/nothing", f"/audits/{folder.name}/read", "/?key=", "/?key=%C3%A9"]
    assert {ask(path, is_known=False).status for path in paths} == {403}
    assert ask("/audits", [["a.txt", 1]], is_known=False).status == 403
    assert ask("/", headers={"Cookie": f"evenhand-{server.port}=wrong"}).status == 403
    assert ask(f"/audits/{folder.name}/read").status == 200


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "example.test"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_another_host_or_origin_is_refused_even_with_the_cookie(ask, header):
    assert ask("/", headers=header).status == 403
    assert ask("/audits", [["a.txt", 1]], headers=header).status == 403


def test_the_key_becomes_a_cookie_and_the_browsers_own_works_once(ask, server):
    path = "/?" + server.address_for_one_use().partition("?")[2]
    answer = ask(path, headers=DOCUMENT, is_known=False)
    assert (answer.status, answer.getheader("Location")) == (303, "/")
    assert "HttpOnly" in answer.getheader("Set-Cookie")
    assert ask(path, headers=DOCUMENT, is_known=False).status == 403


def test_only_our_own_scripts_may_run(ask, folder):
    answer = ask(f"/audits/{folder.name}/result")
    policy = answer.getheader("Content-Security-Policy")
    nonce = re.search(r"default-src 'none'; script-src 'nonce-([\w-]+)';", policy)[1]
    assert answer.text.count(f'<script nonce="{nonce}"') == 2
    assert "<script>" not in answer.text
    assert nonce not in ask("/").getheader("Content-Security-Policy")


def test_only_the_audits_own_files_are_served(ask, folder, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    (folder / "notes.txt").write_text("private")
    (folder / "findings.xlsx").unlink()
    (folder / "findings.xlsx").symlink_to(tmp_path / "private.txt")
    own = [f"/audits/{folder.name}/take/{name}" for name in ("notes.txt", "findings.xlsx", "..%2Faudit.json")]
    others = ["/audits/../take/report.html", "/audits/%2E%2E/read", "/static/../server.py"]
    assert {ask(path).status for path in own + others} == {404}
    assert (
        ask(f"/audits/{folder.name}/take/report.html").getheader("Content-Disposition").startswith("attach")
    )
    assert (
        ask(f"/audits/{folder.name}/corrections", {"back": "//example.test"}).getheader("Location")[:8]
        == "/audits/"
    )


def test_a_files_name_does_not_choose_where_it_goes(ask, shelf, tmp_path):
    names = [
        "../../up.txt",
        f"{tmp_path}/whole.txt",
        "..\\..\\back.txt",
        "UP.txt",
        "con.txt",
        "é" * 300 + ".txt",
    ]
    before = set(shelf.parent.iterdir())
    answer = json.loads(ask("/audits", [[name, 2] for name in names]).text)
    assert {ask(address, b"Hi", "PUT").status for address in answer["send"]} == {204}
    (folder,) = shelf.glob("up and*")
    assert len(list((folder / ".evenhand-app" / "sources").rglob("*.txt"))) == len(names)
    assert not list(tmp_path.iterdir())
    assert set(shelf.parent.iterdir()) == before


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.text("./\\: ~aA\x00\n", max_size=12), max_size=5))
def test_any_names_give_distinct_plain_paths(names):
    order, _ = plan([("a.txt", 1), *((f"{name}.txt", 1) for name in names)], 100)
    paths = [PurePosixPath(upload.path) for upload in order.files]
    assert len({str(path).lower() for path in paths}) == len(paths)
    assert all(re.fullmatch(r"[^./\\:\x00\n][^/\\:\x00\n]*", part) for path in paths for part in path.parts)


def test_an_upload_has_the_readers_limits(ask, shelf):
    assert "over the limit of 50 MB" in ask("/audits", [["huge.txt", 50_000_001]]).text
    assert not (shelf / "huge").exists()
    (address,) = json.loads(ask("/audits", [["small.txt", 3]]).text)["send"]
    assert ask(address, b"more than was promised", "PUT").status == 400
    assert "did not arrive" in ask("/audits/small/setup").text
    with pytest.raises(evenhand.EvenhandError, match="disk is too full"):
        plan([("book.pdf", 2_000_000)], room=1_000_000)


def test_a_full_disk_gets_a_message_and_loses_nothing(ask, shelf, folder, files_of_at_most):
    (address,) = json.loads(ask("/audits", [["long.txt", 5000]]).text)["send"]
    rows = [json.dumps([{"action": "human", "target": name}]) for name in ("Captain Hale", "Mr. Ivo Brandt")]
    ask(f"/audits/{folder.name}/corrections", {"add": rows[0]})
    with files_of_at_most(100):
        upload = ask(address, b"x" * 5000, "PUT")
        correction = ask(f"/audits/{folder.name}/corrections", {"add": rows[1]})
    assert (upload.status, "The disk is full" in upload.text) == (507, True)
    assert "free space" in correction.text
    assert not list((shelf / "long" / ".evenhand-app" / "sources").iterdir())
    assert evenhand.load(folder).corrections["target"].to_list() == ["Captain Hale"]


def test_a_port_in_use_or_a_file_for_a_folder_gets_a_message(cli, server, tmp_path):
    run = cli("app", tmp_path, "--port", server.port, "--no-browser")
    assert (run.code, f"port {server.port} is in use" in run.err) == (2, True)
    (tmp_path / "book.txt").touch()
    assert "it is a file" in cli("app", tmp_path / "book.txt", "--no-browser").err


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_the_command_prints_its_address_and_rewrites_the_report_as_it_stops(folder):
    command = [sys.executable, "-c", "from evenhand.cli import main; main()", "app", folder, "--no-browser"]
    evenhand.Review(folder).amend([{"action": "human", "target": "Captain Hale"}])
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/\?key=[\w-]{40,}", process.stdout.readline())[0]
            assert "Mrs. Ada Okafor" in build_opener(ProxyHandler({})).open(address).read().decode()
            sockets = psutil.Process(process.pid).net_connections()
            assert {it.laddr.ip for it in sockets if it.status == "LISTEN"} == {"127.0.0.1"}
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 0
    assert "include 1 correction" in (folder / "report.html").read_text(encoding="utf-8")

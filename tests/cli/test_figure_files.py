from tests.support.puppets import motion, puppet


def test_files_are_imported_until_one_is_refused(running, tmp_path):
    env = {"CREWROOM_TOKEN": running.token("figure-files", "maya")}
    files = {"a.vrm": puppet(0, title="Pip\x1b"), "hail.vrma": motion(), "cut.vrm": bytes(puppet())[:999]}
    for name, content in files.items():
        (tmp_path / name).write_bytes(bytes(content))

    done = running.run("figure", "import", *(tmp_path / name for name in files), env=env)
    assert done.stdout == "Pip: model by Ada Maker, licence CC_BY_NC\nhail: motion\n"
    assert done.returncode == 1 and "cut.vrm: This file is damaged: it is cut off" in done.stderr
    assert '"hail"' in running.run("figure", "list", env=env).stdout

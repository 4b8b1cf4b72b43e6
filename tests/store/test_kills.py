from tests.kills import kill_writers


def test_random_kills_lose_nothing_and_disturb_no_reader(tmp_path):
    faults, interrupted = kill_writers(tmp_path, kills=8)
    assert faults == []
    assert interrupted.total() == 8

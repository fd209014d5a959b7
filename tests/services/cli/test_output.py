from turnlog.cli.output import progress


def test_a_bar_ends_full_when_the_work_was_less_than_its_estimate(capsys):
    with progress("Upgrading", 9) as advance:
        advance(7)
    shown = capsys.readouterr().err
    assert ("100%" in shown, "7/7" in shown) == (True, True)

import pytest


@pytest.fixture
def graded(cli, write):
    """Grades one source, and gives the status and the feedback. A test starts at line 5."""

    def grade_one(target, source, test, settings="", *flags):
        write("a.toml", f'target = "{target}"\nfiles = ["x.asm"]\n{settings}\n[[test]]\n{test}')
        write("sub/x.asm", source.replace("|", "\n"))
        run = cli("grade", "a.toml", "sub", *flags)
        return run.status, run.out.decode().partition("Submission")[0] + run.err

    return grade_one


@pytest.fixture
def feedback_on(graded):
    """Gives only the feedback, of which there is none if the source passed."""

    def grade_one(*arguments):
        status, feedback = graded(*arguments)
        assert (status == 0) == (not feedback)
        return feedback

    return grade_one

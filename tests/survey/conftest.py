import pytest


@pytest.fixture
def ask(study):
    """Put questions to generated people. Keys with `__` are the scenario's, and the others the survey's."""

    def run(*questions, size=30, **keys):
        outer = {key: keys.pop(key) for key in list(keys) if "__" in key}
        survey = {"questions": list(questions), **keys}
        return study(conversation=None, population__size=size, survey=survey, **outer)

    return run

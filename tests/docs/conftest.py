import pytest

pytest.register_assert_rewrite("tests.docs.everyday", "tests.docs.lengthy")

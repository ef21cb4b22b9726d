<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="1" failures="1" skipped="1" tests="4" time="0.081" timestamp="2026-12-26T13:14:45.109634+00:00" hostname="host"><testcase classname="test_calc" name="test_even" time="0.001" /><testcase classname="test_calc" name="test_odd" time="0.001"><failure message="assert 2.5 == 2&#10; +  where 2.5 = half(5)">def test_odd():
&gt;       assert half(5) == 2
E       assert 2.5 == 2
E        +  where 2.5 = half(5)

test_calc.py:10: AssertionError</failure></testcase><testcase classname="test_calc" name="test_negative" time="0.001"><skipped type="pytest.skip" message="later">/project/test_calc.py:13: later</skipped></testcase><testcase classname="test_calc" name="test_stored" time="0.001"><error message="failed on setup with &quot;RuntimeError: no database&quot;">@pytest.fixture
    def database():
&gt;       raise RuntimeError("no database")
E       RuntimeError: no database

test_calc.py:20: RuntimeError</error></testcase></testsuite></testsuites>
<?xml version="1.0" encoding="utf-8"?>
<testsuite errors="0" failures="1" name="mypy" skips="0" tests="1" time="0.033">
  <testcase classname="mypy" file="mypy" line="1" name="mypy-py3_11-linux" time="0.033">
    <failure message="mypy produced messages">calc.py:4: error: Incompatible return value type (got "float", expected "int")  [return-value]
calc.py:7: error: Incompatible types in assignment (expression has type "int", variable has type "str")  [assignment]</failure>
  </testcase>
</testsuite>

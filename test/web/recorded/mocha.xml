<testsuite name="Mocha Tests" tests="3" failures="0" errors="1" skipped="1" timestamp="Sat, 26 Dec 2026 13:14:47 GMT" time="0.004">
<testcase classname="" name="ok" file="/project/a.js" time="0"/>
<testcase classname="" name="s" file="/project/a.js" time="0"><skipped/></testcase>
<testcase classname="" name="bad" file="/project/a.js" time="0.002"><failure>1 == 2

      + expected - actual

      -1
      +2
      
AssertionError [ERR_ASSERTION]: 1 == 2
    at Context.&#x3C;anonymous&#x3E; (a.js:3:21)
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
</testsuite>

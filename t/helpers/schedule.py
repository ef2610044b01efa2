"""usage: schedule.py SEED TASKS. A simulated log whose stages overlap, stall and leave gaps."""
import json
import random
import sys

random.seed(sys.argv[1])
count, now, task_id, lines = int(sys.argv[2]), 1000, 0, []


def event(name, time, **members):
    lines.append((time, len(lines), {"Event": "SparkListener" + name, **{
        key.replace("_", " "): value for key, value in members.items()}}))


event("ApplicationStart", 0, App_ID="app", Timestamp=0)
event("ExecutorAdded", 500, Executor_ID="1", Timestamp=500, Executor_Info={"Total Cores": 12})
for job in range(4):
    stages, ends = [2 * job, 2 * job + 1], []
    event("JobStart", now, Job_ID=job, Submission_Time=now, Stage_IDs=stages)
    for stage in stages:
        slots = [now + random.randrange(3000)] * 4
        for _ in range(count):
            launch = slots.pop(0)
            finish = launch + int(random.paretovariate(1.5) * 20)
            slots = sorted(slots + [finish + random.randrange(5)])
            if random.randrange(count) < 3:
                slots = [max(slots) + random.randrange(4000)] * 4
            task_id += 1
            info = {"Task ID": task_id, "Launch Time": launch, "Executor ID": "1", "Host": "h"}
            event("TaskStart", launch, Stage_ID=stage, Task_Info=info)
            event("TaskEnd", finish, Stage_ID=stage, Task_End_Reason={"Reason": "Success"},
                  Task_Info={**info, "Finish Time": finish})
            ends.append(finish)
    now = max(ends) + random.randrange(500)
    event("JobEnd", now, Job_ID=job, Completion_Time=now, Job_Result={"Result": "JobSucceeded"})
    now += random.randrange(2000)
event("ApplicationEnd", now, Timestamp=now)
for _, _, members in sorted(lines):
    print(json.dumps(members, separators=(",", ":")))

#!/usr/bin/env bats
load common

described() { jq -nc --arg text "$1" '{Event: "SparkListenerJobStart", "Job ID": 0, Properties: {"spark.job.description": $text}}' | evparse | csvfmt --kind job --json | jq -r .description; }

@test "the value after a secret's key is masked, and the rest is kept" {
	while IFS='|' read -r text expected; do
		got=$(described "$text")
		equal "$got" "${expected:-$text}"
	done <<-'END'
		SET fs.s3a.secret.key=a/b+c|SET fs.s3a.secret.key=***
		SET spark.hadoop.fs.s3a.ACCESS_KEY = AKIA1; SELECT 1|SET spark.hadoop.fs.s3a.ACCESS_KEY = ***; SELECT 1
		jdbc:postgresql://db:5432/x?user=me&password=p,w)d&ssl=true|jdbc:postgresql://db:5432/x?user=me&password=***&ssl=true
		jdbc:sqlserver://db;PWD={a;b c};x=1|jdbc:sqlserver://db;PWD={***};x=1
		no driver for mysql://me:p@ss@db:3306/x@y|no driver for mysql://me:***@db:3306/x@y
		s3a://AKIA1:ab/cd@bucket/path|s3a://AKIA1:***@bucket/path
		OPTIONS (user 'me', PassWord 'it\'s a secret', x 'y')|OPTIONS (user 'me', PassWord '***', x 'y')
		{"accessKey": "a b", "region": "x"}|{"accessKey": "***", "region": "x"}
		{\"token\":\"abc\"}|{\"token\":\"***\"}
		Map(url -> x, password -> hunter2 )|Map(url -> x, password -> *** )
		.option("password", "hunter2").load()|.option("password", "***").load()
		bad Access Key: AKIA1 given|bad Access Key: *** given
		tool --api-key abc --jobs 2|tool --api-key *** --jobs 2
		https://a.blob.net/c?sv=1&sig=abc|https://a.blob.net/c?sv=1&sig=***
		fit at Tokenizer.scala:42|
		SecretManagerException: not found|
		SELECT token FROM passwords WHERE id = 3|
		spark://HeartbeatReceiver@host:7077 and hdfs://nn:8020/user/me@corp|
	END
}

@test "no secret reaches a record, a state, a table or the page" {
	secret='password=SWORDFISH'
	{
		printf '%s\n' "${SQL}SQLExecutionStart\",\"executionId\":0,\"description\":\"a\\n$secret\\nb\",\"sparkPlanInfo\":$(node "Scan $secret" "$(metric 1 rows sum)")}"
		echo '{"Event":"SparkListenerJobStart","Job ID":1,"Stage IDs":[0],"Properties":{"spark.sql.execution.id":"0","spark.job.description":"'$secret'"}}'
		task 1 5 "$(update 1 rows 1)"
		task 2 5 | sed 's/"Success"/"ExceptionFailure","Class Name":"E","Description":"'$secret'"/'
		echo '{"Event":"SparkListenerStageCompleted","Stage Info":{"Stage ID":0,"Stage Name":"'$secret'","Failure Reason":"'$secret'"}}'
		echo '{"Event":"SparkListenerJobEnd","Job ID":1,"Job Result":{"Result":"JobFailed","Exception":{"Message":"'$secret'"}}}'
		echo '{"Event":"SparkListenerExecutorRemoved","Executor ID":"1","Removed Reason":"'$secret'"}'
		echo "${SQL}SQLExecutionEnd\",\"executionId\":0,\"errorMessage\":\"$secret\"}"
	} | log_with | sed '1s/"App ID"/"App Name":"'$secret'",&/' >"log?$secret"
	evstat report -o out "log?$secret"
	evparse "log?$secret" >out/records
	grep -q 'a\\npassword=\*\*\*\\nb' out/app/state.tsv
	ends 1 "grep -r SWORDFISH out"
}

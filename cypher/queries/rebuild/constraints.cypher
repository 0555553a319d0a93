// The statement that creates each constraint.
SHOW CONSTRAINTS YIELD createStatement

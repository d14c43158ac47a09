def : Pat<(add i32:$a, $b), (ADD $a, $b)>;

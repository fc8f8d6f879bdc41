"""A module a subject. Each public function that takes a `Bench` is a group of rows."""

"""What course platforms export. Each reader fills an `Export` with rows of the plain tables."""

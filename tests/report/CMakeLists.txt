relata_add_tests(report workspace)

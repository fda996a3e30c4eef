def test_a_file_that_two_links_stop_is_named_once(project):
    project.write("src/p/a.py", "x")
    project.commit()
    project.decide("Frozen", "--refuses", "src/p")
    project.mnema("link", "ADR-1", "src/p", "--rel", "refuses-a-write", "--except", "src/p/R.md")

    assert "(src/p/a.py)" in project.mnema("scan", "--history", "1", code=None).out

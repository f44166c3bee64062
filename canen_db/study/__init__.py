"""Planning and running the stages. Only the coordinating process touches the database."""

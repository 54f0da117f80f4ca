"""Optional exports of the enriched documents."""

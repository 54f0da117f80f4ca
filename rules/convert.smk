# Reads a dataset's source files. Writes axml/, one file for each part.


checkpoint plan_parts:
    """Group the files, and the captures in web archives, into parts."""
    input:
        # The sources are not inputs: Snakemake would be slow to list them, and judge them by mtime.
        stamp=stamp("sources"),
        fetched=fetched_pages,
    output:
        plan=directory("<results>/{dataset}/.work/part-plan"),
        account="<results>/{dataset}/.work/left-out.json",
    log:
        "<results>/{dataset}/logs/plan_parts.log",
    localrule: True
    conda:
        "../envs/documents.yaml"
    params:
        sources=of_dataset("sources"),
        filter=of_dataset("settings.convert.filter"),
        part_mb=of_dataset("settings.part_mb"),
        outdated=folders("axml", ".work/parts", "logs/parts"),
    script:
        "../scripts/plan_parts.py"


rule convert_part:
    """Convert one part's sources to AXML."""
    input:
        # A part's name is a hash of its sources, so a new plan does not change it.
        plan=ancient("<results>/{dataset}/.work/part-plan"),
        stamp=stamp("convert"),
    output:
        axml="<results>/{dataset}/axml/{part}.xml",
        entries="<results>/{dataset}/.work/parts/{part}.index.jsonl",
        originals="<results>/{dataset}/.work/parts/{part}.originals",
        account="<results>/{dataset}/.work/parts/{part}.account.json",
    log:
        "<results>/{dataset}/logs/parts/{part}.convert_part.log",
    conda:
        "../envs/documents.yaml"
    threads: part_threads
    resources:
        mem_mb=part_memory,
        runtime=growing(20, 0.5, part_mb),
    params:
        settings=of_dataset("settings.convert"),
        limits=of_dataset("settings.limits"),
    script:
        "../scripts/convert_part.py"

# Writes the files through which changed settings and code rerun a step.


rule stamp_step:
    """Mark a step's fingerprint as current. Unlike `params`, this needs no record in .snakemake."""
    output:
        stamp="<results>/{dataset}/.work/stamps/{step}/{fingerprint}",
    log:
        "<results>/{dataset}/.work/stamps/{step}/{fingerprint}.log",
    localrule: True
    conda:
        "../envs/documents.yaml"
    params:
        # They go first, so that a run which fails leaves nothing that calls old results current.
        conclusions=conclusions,
    shell:
        """
        rm -rf {params.conclusions:q}
        find "$(dirname {output.stamp:q})" -type f -delete
        echo {wildcards.fingerprint} >{output.stamp:q} 2>{log:q}
        """

#include "stagestat/stream.h"
#include "stagestat/fold.h"
#include "stagestat/merge.h"

static void
pass_stage(struct folding *f, const struct record *rec)
{
	out_copy(f->in->out, rec);
	if (!f->saved.samples && !str_is(rec_text(rec, STAGE_status), "submitted"))
		attempts_finish(&f->attempts, attempt_of(f, rec, STAGE_stageId), f->in->out,
				f->saved.covers);
}

/* So each application's state is the same, whichever logs are read with its own. */
static void
pass_begin(struct folding *f, const struct record *rec)
{
	if (!str_eq(rec_text(rec, BEGIN_app), buf_str(&f->begun)) && !f->saved.samples) {
		write_all_states(f);
		/* A later piece of a log lacks its header. Its states will be merged anyway. */
		f->attempts.letting_go = !rec_text(rec, BEGIN_sparkVersion).n;
	}
	f->begun.n = 0;
	buf_add(&f->begun, rec_text(rec, BEGIN_app));
	out_copy(f->in->out, rec);
}

static void
fold_record(struct folding *f, const struct record *rec)
{
	static void (*const takers[KIND_UNKNOWN + 1])(struct folding *, const struct record *) = {
		[KIND_SAMPLE] = fold_sample,       [KIND_TOTAL] = fold_total,
		[KIND_STATE] = merge_state,        [KIND_TALLY] = merge_tally,
		[KIND_LEDGER] = merge_task_counts, [KIND_BUSY] = merge_busy,
		[KIND_SLOWEST] = merge_slowest,
	};
	enum kind kind = rec->kind;
	void (*take)(struct folding *, const struct record *) = takers[kind];

	if (kind == KIND_TASK) {
		fold_task(f, rec);
	} else if (take) {
		if (reader_check(f->in, rec))
			take(f, rec);
	} else if (kind == KIND_STAGE) {
		pass_stage(f, rec);
	} else if (kind == KIND_BEGIN) {
		pass_begin(f, rec);
	} else if (kind == KIND_UPDATE || kind == KIND_COMPLETION || kind == KIND_ROW ||
		   kind == KIND_REPORT) {
		reader_misplaced(f->in, rec, BY_ACCUMNORM);
	} else {
		out_copy(kind == KIND_END ? &f->ends : f->in->out, rec);
	}
}

void
fold_stream(struct reader *in, struct fold_options options)
{
	struct folding *f = must_have(calloc(1, sizeof(*f)));
	struct record rec;

	f->in = f->saved.in = in;
	f->options = options;
	f->ends.in_memory = true;
	f->saved.arena = &f->attempts.arena;
	if (options.covers_given)
		covers_agree(&f->saved, options.covers);

	while (reader_next(in, &rec))
		fold_record(f, &rec);
	attempts_write_all(&f->attempts, in->fatal ? NULL : in->out, f->saved.covers);
	if (!in->fatal)
		buf_add(&in->out->text, buf_str(&f->ends.text));

	arena_free(&f->attempts.glossary.arena);
	out_free(&f->ends);
	buf_free(&f->scratch);
	buf_free(&f->why);
	buf_free(&f->begun);
	free(f);
}

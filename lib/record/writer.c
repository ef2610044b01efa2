#include "record/writer.h"

void
out_flush(struct out *o)
{
	if (!o->in_memory)
		outlet_write(&o->outlet, &o->text, OUT_FLUSH_BYTES);
}

void
out_free(struct out *o)
{
	out_flush(o);
	buf_free(&o->text);
	outlet_free(&o->outlet);
}

void
out_name_columns(struct out *o, enum kind kind)
{
	o->named |= (uint64_t)1 << kind;
	if (kind == KIND_UNKNOWN)
		return;
	buf_char(&o->text, '#');
	buf_add(&o->text, kinds[kind].name);
	for (unsigned i = FIELD_app; i < kinds[kind].fields; i++)
		out_word(o, kinds[kind].columns[i].name);
	buf_char(&o->text, '\n');
}

void
out_begin(struct out *o, enum kind kind, struct str app)
{
	out_expect(o, kind);
	buf_add(&o->text, kinds[kind].name);
	out_text(o, app);
}

void
out_raw(struct out *o, struct str bytes)
{
	buf_char(&o->text, '\t');
	escape_field(&o->text, bytes);
}

void
out_end(struct out *o)
{
	buf_char(&o->text, '\n');
	out_added(o, 1);
}

void
out_copy(struct out *o, const struct record *r)
{
	out_expect(o, r->kind);
	buf_add(&o->text, r->line);
	out_end(o);
}

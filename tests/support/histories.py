def said(records):
    return [(record.turn.role, record.turn.content) for record in records if record.turn and record.turn.content]


def problems(records):
    return [f"{record.place}: {record.problem}" for record in records if record.problem]

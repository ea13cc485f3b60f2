"""What an export holds of each table. Columns are named one by one, so a new one cannot leak."""

from typing import NamedTuple

from crewroom.calendar import store as calendar
from crewroom.knowledge.documents import documents


class Exported(NamedTuple):
    columns: str
    """With spaces between them. Rows are in the order of the first `key` of them."""
    visible: str = "true"
    """A condition with the two values of `rooms.reader_of` as $1 and $2."""
    key: int = 1


def _in_room(column: str) -> str:
    return f"({column} IS NULL OR {column} IN (SELECT id FROM rooms WHERE may_read(rooms, $1, $2)))"


def _of(column: str, parent: str, visible: str) -> str:
    return f"{column} IN (SELECT id FROM {parent} WHERE {visible})"


_ROOM, _TASK = _in_room("room"), _in_room("task")
# As `attachments.for_member` has it.
_FILE = f"""(
    id IN (SELECT file FROM attachments WHERE {_ROOM} UNION ALL SELECT avatar FROM members)
    OR id IN (SELECT file FROM figures)
    OR $1 <@ ARRAY[uploader] AND NOT EXISTS (SELECT FROM attachments WHERE file = files.id)
)"""

EXPORTED = {
    "workspaces": Exported("id slug name created_at"),
    "members": Exported("handle id kind role name title emoji avatar owner active created_at"),
    "agents": Exported("handle engine model persona autonomy capabilities max_concurrent_tasks paused"),
    "rooms": Exported(
        "id kind name topic private members creator lead project figure archived created_at",
        "may_read(rooms, $1, $2)",
    ),
    "messages": Exported(
        "room seq id author text notice thread mentions attachments reactions pinned_by turn "
        "created_at edited_at deleted",
        _ROOM,
        key=2,
    ),
    "files": Exported("id name media_type size uploader created_at", _FILE),
    "requests": Exported("id room message thread asker turns_used created_at", _ROOM),
    "receipts": Exported(
        "request agent state code reason turn created_at ended_at", _of("request", "requests", _ROOM), key=2
    ),
    "turns": Exported(
        "id request agent room thread purpose asked_by state reason engine model started_at ended_at", _ROOM
    ),
    "steps": Exported(
        "turn position key kind tool title input output status started_at", _of("turn", "turns", _ROOM), key=2
    ),
    "approvals": Exported(
        "id turn agent room tool risk title detail state decided_by message created_at", _ROOM
    ),
    "providers": Exported("id name api created_at"),
    "ledger": Exported(
        "created_at purpose agent request_id turn_id task_id engine model input_tokens output_tokens "
        "cache_read_tokens cache_write_tokens cost estimated"
    ),
    "budgets": Exported("scope turns steps tokens cost"),
    "projects": Exported("id name branch check review reviewer accept creator archived created_at"),
    "tasks": Exported(
        "number id title description criteria files attachments state outcome priority assignee labels due "
        "project parent plan depends_on creator branch commit created_at moved_at",
        _in_room("id"),
    ),
    "commissions": Exported("task version title description criteria files author created_at", _TASK, key=2),
    "deliveries": Exported(
        "id task number author answer attachments branch commit base diff check reviewer verdict review "
        "accepted_by returned created_at",
        _TASK,
    ),
    "findings": Exported("id task delivery author path line side text created_at", _TASK),
    "merges": Exported("delivery task commit onto check landed pull_request created_at", _TASK),
    "task_history": Exported("place task kind member text created_at", _TASK),
    "plans": Exported(
        "id title document state room project author asker decided_by reason created_at", _ROOM
    ),
    # PostgreSQL shows a private entry only to its member's key.
    "memories": Exported("id scope type text state relations author version created_at updated_at", _ROOM),
    "memory_versions": Exported(
        "memory version type text state author created_at", _of("memory", "memories", _ROOM), key=2
    ),
    "notes": Exported("id agent text project room updated_by created_at updated_at", _ROOM),
    "documents": Exported(
        "id name room private archived version author created_at updated_at", documents.READABLE
    ),
    "document_versions": Exported(
        "document version text summary author created_at",
        _of("document", "documents", documents.READABLE),
        key=2,
    ),
    "skills": Exported("id name description project agent version updated_by updated_at"),
    "skill_files": Exported("skill path content", key=2),
    "figures": Exported("id kind name file size version terms importer created_at"),
    "calendar_events": Exported(
        "id uid title description location start end all_day timezone rrule rdates exdates overrides "
        "attendees private reminders organizer instruction room agents created_at updated_at",
        calendar.VISIBLE,
    ),
    "mail_threads": Exported("id agent subject correspondents archived last_at", _in_room("id")),
    "mails": Exported(
        "id thread agent state sender sender_name to cc reply_to subject text html attachments message_id "
        "author approved_by written_at sent_at created_at",
        _in_room("thread"),
    ),
    "audit_log": Exported("at id action area actor subject details credential address refusal"),
}

LEFT_OUT = {
    "They hold secrets, or ways to sign in.": """
        installation tokens links connections oauth_grants identities sign_in_tickets computers pairings
        mcp_servers imap_accounts mail_webhooks bots bot_codes bot_links push_devices calendar_feeds pods
        idempotency_keys waitlist
    """,
    "They repeat or index what is exported.": """
        events event_counters attachments mentions monthly_spend task_counters memory_terms memory_relations
        document_names forks subagents calendar_runs screenshots
    """,
    "They are one member's own settings and marks.": """
        read_marks inbox_dismissals push_preferences push_levels sightings
    """,
    "They are settings that only Crewroom can use.": """
        approval_rules triage_settings routing_settings subagent_settings briefing_budgets memory_scopes
        mailboxes signup_policies document_loans
    """,
    "They say where running work stands.": """
        migrations nodes presence provider_calls gate_marks conversations asks handoffs rounds steers triages
        silences computer_facts claims jobs branches reports room_turns cleanups briefings briefed
        document_marks document_conflicts adopted_tasks duties calendar_reminders mail_arrivals imap_skipped
        bot_taken bot_outbox push_outbox push_known_items push_views
    """,
}

"""Gives each new student on the class list a table and a code."""

from dataclasses import replace

from xltree.classroom.assign.variants import Variants
from xltree.classroom.assignment import CODE_PREFIX, NOBODY, Assignment, Student
from xltree.classroom.course_systems.roster import Member, Roster
from xltree.classroom.storage import fingerprint
from xltree.files.writing import digest
from xltree.progress import OnProgress, counted

# One worksheet for the class has room for late students: this many, or this share of the class.
_LEAST_SPARES, _SPARE_SHARE = 5, 0.1


def enrol(assignment: Assignment, roster: Roster, is_varied: bool, progress: OnProgress) -> Assignment:
    """Those who have a table keep it. A name that was corrected is taken over."""
    members = {member.id: member for member in roster.members or [Member(NOBODY, "")]}
    students = [
        replace(student, name=members[student.id].name or student.name) if student.id in members else student
        for student in assignment.students
    ]
    known = {student.id for student in students}
    new = [member for member in members.values() if member.id not in known]
    assignment = replace(assignment, students=students, roster=roster.after(assignment.roster))
    if len(new) <= len(assignment.spares):
        late = [
            replace(spare, id=member.id, name=member.name, late_code=spare.id)
            for member, spare in zip(new, assignment.spares)
        ]
        return replace(assignment, students=[*students, *late], spares=assignment.spares[len(new) :])
    return _with_new_variants(assignment, new, is_varied, progress)


def _with_new_variants(assignment: Assignment, new: list[Member], is_varied: bool, progress: OnProgress) -> Assignment:
    students, spares, task = list(assignment.students), list(assignment.spares), fingerprint(assignment)
    variants = Variants(assignment, class_size=len(students) + len(new))
    for student in [*students, *spares]:
        variants.reserve(student.table)

    def code_of(text: str) -> str:
        return digest(f"{task}:{text}".encode())[:12].upper()

    def with_table(member: Member) -> Student:
        table = variants.draw(member.id) if is_varied else assignment.table
        return Student(member.id, member.name, CODE_PREFIX + code_of(member.id), table)

    students += [with_table(member) for member in counted(new, "Variant", progress)]
    if not assignment.options.one_file:
        return replace(assignment, students=students)
    room = max(_LEAST_SPARES, int(_SPARE_SHARE * len(students)))
    variants.class_size += room
    for place in range(len(spares), room):
        spares.append(with_table(Member(f"LATE-{code_of(f'{len(students)}+{place}')[:6]}", "")))
    return replace(assignment, students=students, spares=spares, code=assignment.code or CODE_PREFIX + code_of(NOBODY))

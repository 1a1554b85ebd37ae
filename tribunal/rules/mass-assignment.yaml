summary: A whole request body is assigned to a model.
persona: security
category: security
severity: MAJOR
confidence: 0.9
cwe: CWE-915
may-be-intended: true
explanation: >
  The caller chooses which fields are written, including those that the form does not offer, such as a role or an owner.
  This needs human review, because the model may restrict its own fields. It is not reported where the handler validates
  the body against a schema.
fix: Copy only the expected fields, or parse the body with a schema that rejects the others.
flow:
  message: "{source} is assigned as a whole at {sink}, so the caller can set any field."
  from: [source]
  verbatim: true
  sources:
    - languages: [javascript]
      reads: req|request.body
      not-in-function: &validates 'valid|schema|\bpick\(|sanit'
    - languages: [javascript]
      calls: req|request.json
      not-in-function: *validates
    - languages: [python]
      reads: request.json|data|form|POST
      not-in-function: *validates
    - languages: [python]
      calls: request.get_json|json request.form.to_dict request.POST.dict
      not-in-function: *validates
    - languages: [ruby]
      calls: permit! to_unsafe_h to_unsafe_hash
    - languages: [php]
      calls: request|Request.all
      not-in-function: *validates
  sinks:
    - languages: [javascript]
      calls: create update updateOne updateMany findByIdAndUpdate findOneAndUpdate insertOne upsert
      argument: any
      not-in-file: valid(ate|ator)\w*\(|celebrate
      without: \b(payload|body|raw|content|meta|metadata)\s*[=:]
      except: "*service axios api *client crypto stripe"
      sure: true
    - languages: [javascript]
      calls: Object.assign
      argument: "1"
      in-function: \.save\(
      sure: true
    - languages: [python]
      calls: objects.**.create|update|update_or_create|get_or_create query.**.update
      argument: any
      with: ^[^=]*$
      sure: true
    - languages: [ruby]
      calls: new create create! update update! assign_attributes update_attributes update_columns update_all
      sure: true
    - languages: [php]
      calls: forceFill forceCreate
      sure: true
    # Eloquent writes only the fields that the model lists as fillable.
    - languages: [php]
      calls: create update fill
      sure: true
      doubtful: true
examples:
  fires:
    - head:
        users.js: |
          app.put("/users/:id", (req, res) => User.findByIdAndUpdate(req.params.id, req.body));
          app.post("/users", (req, res) => prisma.user.create({ data: req.body }));
          app.post("/notes", (req, res) => Note.create({ ...req.body, owner: req.user.id }));
          app.patch("/me", (req, res) => Object.assign(req.user, req.body).save());
      lines: [1, 2, 3, 4]
    - head:
        views.py: |
          def update_profile(request):
              User.objects.filter(pk=request.user.pk).update(**request.data)
    - head:
        users_controller.rb: |
          class UsersController < ApplicationController
            def update
              current_user.update!(params.require(:user).permit!)
            end
          end
    - head:
        UserController.php: |
          <?php
          class UserController {
              public function update(Request $request) { $request->user()->forceFill($request->all())->save(); }
          }
  silent:
    - note: chosen fields
      head:
        users.js: |
          app.post("/users", (req, res) => User.create({ name: req.body.name }));
          app.put("/users", (req, res) => {
            const { name } = req.body;
            return User.update({ name });
          });
          app.post("/notes", (req, res) => Note.create(noteSchema.parse(req.body)));
    - note: one field that stores the body
      head:
        views.py: |
          def record_event(request):
              Event.objects.create(payload=request.data)
        events.js: |
          app.post("/events", (req, res) => Event.create({ payload: req.body }));
    - head:
        users_controller.rb: |
          class UsersController < ApplicationController
            def update
              current_user.update!(params.require(:user).permit(:name))
            end
          end

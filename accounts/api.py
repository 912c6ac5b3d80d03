from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import links, services
from accounts.access import IsSupervisor, person
from accounts.api_tools import shape, validated
from accounts.models import ApiToken, User


class PersonSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["id", "username", "name", "role", "is_active", "last_login"]
        read_only_fields = ["username", "last_login"]


class InviteSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["username", "name", "role"]


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at"]


class InvitedSerializer(PersonSerializer):
    link = serializers.CharField()

    class Meta(PersonSerializer.Meta):
        fields = [*PersonSerializer.Meta.fields, "link"]


class NewTokenSerializer(TokenSerializer):
    secret = serializers.CharField()

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "secret"]


class People(viewsets.ReadOnlyModelViewSet):
    queryset = User.objects.all()
    serializer_class = PersonSerializer
    permission_classes = [IsSupervisor]

    @extend_schema(request=InviteSerializer, responses={201: InvitedSerializer})
    def create(self, request: Request) -> Response:
        user = services.invite(person(request), **validated(InviteSerializer, request.data))
        link = request.build_absolute_uri(links.password_path(user))
        return Response({**PersonSerializer(user).data, "link": link}, status.HTTP_201_CREATED)

    def partial_update(self, request: Request, pk: str) -> Response:
        user, changes = self.get_object(), validated(PersonSerializer, request.data, partial=True)
        changed = services.change_person(person(request), user, **changes)
        return Response(PersonSerializer(changed).data)

    @extend_schema(request=None, responses=shape(dict[str, str]))
    @action(["post"], detail=True, url_path="password-link")
    def password_link(self, request: Request, pk: str) -> Response:
        path = services.password_link(person(request), self.get_object())
        return Response({"link": request.build_absolute_uri(path)})

    @action(["get"], detail=False, permission_classes=[IsAuthenticated])
    def me(self, request: Request) -> Response:
        return Response(PersonSerializer(person(request)).data)


class Tokens(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet):
    queryset = ApiToken.objects.none()
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[ApiToken]:
        return person(self.request).tokens.all()

    @extend_schema(responses={201: NewTokenSerializer})
    def create(self, request: Request) -> Response:
        name = validated(TokenSerializer, request.data)["name"]
        token, secret = services.create_token(person(request), name)
        return Response({**TokenSerializer(token).data, "secret": secret}, status.HTTP_201_CREATED)
